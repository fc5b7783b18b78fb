from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base


class Meal(Base):
    __tablename__ = "meals"
    recipe_id: Mapped[int] = mapped_column(ForeignKey("recipes.id"))
