from app.models.base import Base
from app.models.meal import Meal
from app.models.recipe import Recipe
from app.models.user import User

__all__ = ["Base", "Meal", "Recipe", "User"]
