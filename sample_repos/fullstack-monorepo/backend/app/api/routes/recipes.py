from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import select

from app.api.deps import CurrentUser, SessionDep
from app.models import Recipe

router = APIRouter(prefix="/recipes")


class RecipeIn(BaseModel):
    title: str


@router.get("/")
def list_recipes(session: SessionDep) -> list[str]:
    return list(session.scalars(select(Recipe.title)))


@router.post("/", status_code=201)
def add_recipe(body: RecipeIn, session: SessionDep, user: CurrentUser) -> None:
    session.add(Recipe(**body.model_dump()))
