from typing import Annotated

from fastapi import Depends
from fastapi.security import OAuth2PasswordBearer
from sqlalchemy.orm import Session

from app.models import User
from app.models.session import open_session
from app.security import read_token

SessionDep = Annotated[Session, Depends(open_session)]
Token = Annotated[str, Depends(OAuth2PasswordBearer("/api/auth/refresh"))]


def current_user(session: SessionDep, token: Token) -> User:
    return session.get_one(User, read_token(token))


CurrentUser = Annotated[User, Depends(current_user)]
