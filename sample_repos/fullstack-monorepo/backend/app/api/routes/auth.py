from fastapi import APIRouter

from app.api.deps import CurrentUser
from app.security import create_token

router = APIRouter(prefix="/auth")


@router.post("/refresh")
def refresh(user: CurrentUser) -> dict[str, str]:
    return {"access_token": create_token(user.id)}
