from fastapi import APIRouter

from app.api.deps import CurrentUser, SessionDep
from app.models import Meal

router = APIRouter(prefix="/meals")


@router.post("/{recipe_id}", status_code=201)
def plan_meal(recipe_id: int, session: SessionDep, user: CurrentUser) -> None:
    session.add(Meal(recipe_id=recipe_id))
