def test_anyone_lists_recipes(client):
    assert client.get("/api/recipes/").status_code == 200


def test_adding_needs_a_token(client):
    assert client.post("/api/recipes/", json={"title": "Soup"}).status_code == 401
