from flask import Flask

from timespan import parse_duration

app = Flask(__name__)


@app.get("/seconds/<text>")
def seconds(text):
    return {"seconds": parse_duration(text)}
