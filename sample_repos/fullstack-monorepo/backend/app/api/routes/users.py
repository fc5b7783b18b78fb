from fastapi import APIRouter

from app.api.deps import CurrentUser, SessionDep

router = APIRouter(prefix="/users")


@router.get("/me")
def me(user: CurrentUser) -> dict[str, str]:
    return {"email": user.email}


@router.delete("/me", status_code=204)
def leave(session: SessionDep, user: CurrentUser) -> None:
    session.delete(user)
