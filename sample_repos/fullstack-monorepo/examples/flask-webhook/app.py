from flask import Flask, request

app = Flask(__name__)


@app.post("/pantry-events")
def receive():
    return {"received": request.json["id"]}
