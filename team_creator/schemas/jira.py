"""The stored Jira project setting and issue receipts."""

from typing import Literal

from team_creator.model.base import Value


class Project(Value, frozen=True, rename="camel"):
    project_key: str
    cloud_id: str = ""


class Receipt(Value, frozen=True):
    report: str
    fingerprint: str
    state: Literal["sent", "created"]  # "sent": the create request's outcome is unknown
    key: str = ""

    def __str__(self) -> str:
        if self.state == "created":
            return f"{self.report} is already filed as {self.key}"
        return f"the create request for {self.report} has no recorded result: search Jira for {self.fingerprint}"
