from fastapi import FastAPI

from app.api.router import router

# This replaced the Django prototype.
app = FastAPI(title="Pantry")
app.include_router(router, prefix="/api")
