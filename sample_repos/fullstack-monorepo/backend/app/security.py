import os

import jwt


def create_token(user_id: int) -> str:
    return jwt.encode({"sub": str(user_id)}, os.environ["SECRET_KEY"], algorithm="HS256")


def read_token(token: str) -> int:
    return int(jwt.decode(token, os.environ["SECRET_KEY"], algorithms=["HS256"])["sub"])
