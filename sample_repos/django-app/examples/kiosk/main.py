from fastapi import FastAPI

app = FastAPI()


@app.get("/hours")
def hours():
    return {"open": "9-17"}
