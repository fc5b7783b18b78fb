import os
from collections.abc import Iterator

from sqlalchemy import create_engine
from sqlalchemy.orm import Session

engine = create_engine(os.environ.get("DATABASE_URL", "postgresql+psycopg://postgres@localhost/pantry"))


def open_session() -> Iterator[Session]:
    with Session(engine) as session, session.begin():
        yield session
