FROM python:3.12-slim
WORKDIR /srv
COPY . .
RUN pip install uv && uv sync --frozen
CMD ["uv", "run", "uvicorn", "app.main:app"]
