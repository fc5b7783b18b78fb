"""Read and write the Jira project setting and the issue receipts.

Issue creation has no idempotency key and search is eventually consistent, so a receipt is written before the request.
"""

import re
from pathlib import Path

import msgspec

from team_creator.debug_reports.store import BASE_DIRECTORY, write_ignored_file
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.scan.reading import decode_text
from team_creator.schemas.jira import Project, Receipt
from team_creator.write.disk import acquire_write_lock, read_file, resolve_path, write_file, write_files

PROJECT_FILE = ".claude/jira-project.json"
RECEIPTS_DIRECTORY = f"{BASE_DIRECTORY}/jira-receipts"

_PROJECT_KEY = r"[A-Z][A-Z0-9_]{0,254}"


def _read_record[Record](root: Path, path: str, record_type: type[Record], remedy: str) -> Record | None:
    data = read_file(root, path)
    try:
        return None if data is None else msgspec.json.decode(decode_text(data), type=record_type)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is corrupt ({error}): {remedy}") from error


def _format_record(record: Value) -> str:
    return msgspec.json.format(msgspec.json.encode(record)).decode() + "\n"


def _validate_project(project: Project) -> Project:
    """Return `project` with an uppercase key. The key is interpolated into JQL, so its syntax is checked strictly."""
    key = project.project_key.strip().upper()
    if not re.fullmatch(_PROJECT_KEY, key):
        raise InputError(f"{key!r} is not a Jira project key, such as SHOP: run `team-creator jira project KEY`")
    if not re.fullmatch(r"[\w./:-]*", project.cloud_id):
        raise InputError(
            f"cloud id {project.cloud_id!r} is not a UUID or URL: run `team-creator jira project KEY --cloud-id ID`"
        )
    return Project(key, project.cloud_id)


def read_project(root: Path) -> Project | None:
    project = _read_record(root, PROJECT_FILE, Project, "set it again with `team-creator jira project KEY`")
    return project and _validate_project(project)


def save_project(root: Path, project: Project) -> Project:
    project = _validate_project(project)
    write_file(root, PROJECT_FILE, _format_record(project).encode())
    return project


def _get_receipt_path(fingerprint: str) -> str:
    return f"{RECEIPTS_DIRECTORY}/{fingerprint}.json"


def _find_receipts(root: Path, report: str, fingerprint: str) -> dict[str, Receipt]:
    """Return {path: receipt} for the receipts that match `fingerprint` or the report path `report`.

    A copied report matches by fingerprint, and an edited report matches by path.
    """
    receipts = {}
    for file in sorted(resolve_path(root, RECEIPTS_DIRECTORY).glob("*.json")):
        path = _get_receipt_path(file.stem)
        receipt = _read_record(root, path, Receipt, f"search Jira for {file.stem}, then delete the file")
        if receipt and (receipt.report == report or receipt.fingerprint == fingerprint):
            receipts[path] = receipt
    return receipts


def find_receipt(root: Path, report: str, fingerprint: str) -> Receipt | None:
    return max(_find_receipts(root, report, fingerprint).values(), key=lambda receipt: receipt.key, default=None)


def claim_report(root: Path, report: str, fingerprint: str) -> Receipt | None:
    """Return the existing receipt of `report`. If there is none, write a "sent" receipt and return None."""
    receipt = Receipt(report, fingerprint, "sent")
    if existing := find_receipt(root, report, fingerprint):
        return existing
    is_created = write_ignored_file(root, _get_receipt_path(fingerprint), _format_record(receipt), overwrite=False)
    return None if is_created else receipt


def record_issue_key(root: Path, report: str, fingerprint: str, key: str) -> Receipt:
    if not re.fullmatch(rf"{_PROJECT_KEY}-\d+", key := key.strip().upper()):
        raise InputError(f"{key!r} is not a Jira issue key, such as SHOP-12")
    receipt = Receipt(report, fingerprint, "created", key)
    existing = find_receipt(root, report, fingerprint)
    if existing and existing.key not in ("", key):
        raise InputError(f"{existing}; `team-creator jira release --force` deletes the receipt")
    write_ignored_file(root, _get_receipt_path(fingerprint), _format_record(receipt), overwrite=True)
    return receipt


def release_claim(root: Path, report: str, fingerprint: str, *, force: bool) -> bool:
    """Delete the receipts of `report`, and return whether any existed.

    Deleting a receipt that has an issue key requires `force`.
    """
    with acquire_write_lock(root):
        receipts = _find_receipts(root, report, fingerprint)
        if not force and (created := [receipt for receipt in receipts.values() if receipt.key]):
            raise InputError(f"{created[0]}; --force deletes the receipt")
        write_files(root, [(path, None) for path in receipts])
    return bool(receipts)
