import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade():
    op.create_table("recipes", sa.Column("id", sa.Integer, primary_key=True), sa.Column("title", sa.Text))
    op.create_table("meals", sa.Column("id", sa.Integer, primary_key=True), sa.Column("recipe_id", sa.Integer))
