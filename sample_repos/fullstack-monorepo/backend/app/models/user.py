from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base


class User(Base):
    __tablename__ = "users"
    email: Mapped[str] = mapped_column(unique=True)
