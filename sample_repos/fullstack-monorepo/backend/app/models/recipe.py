from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base


class Recipe(Base):
    __tablename__ = "recipes"
    title: Mapped[str] = mapped_column(index=True)
