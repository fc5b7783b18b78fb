def test_profile_needs_a_token(client):
    assert client.get("/api/users/me").status_code == 401
