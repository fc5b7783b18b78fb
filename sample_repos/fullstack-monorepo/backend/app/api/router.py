from fastapi import APIRouter

from app.api.routes import auth, meals, recipes, users

router = APIRouter()
router.include_router(auth.router)
router.include_router(meals.router)
router.include_router(recipes.router)
router.include_router(users.router)
