from collections.abc import Callable, Iterable
from typing import Any

Record = dict[str, Any]


def all_pages(tool: Callable[..., Record], **arguments: Any) -> list[Record]:
    items: list[Record] = []
    page = 1
    while True:
        result = tool(page=page, **arguments)
        items += result["items"]
        if not result["has_more"]:
            return items
        page += 1


def chunks(values: Iterable[Any], n: int) -> list[list[Any]]:
    values = list(values)
    return [values[i : i + n] for i in range(0, len(values), n)]


def unique(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def index(records: Iterable[Record], field: str) -> dict[Any, Record]:
    return {record[field]: record for record in records}


def group(records: Iterable[Record], field: str) -> dict[Any, list[Record]]:
    groups: dict[Any, list[Record]] = {}
    for record in records:
        groups.setdefault(record[field], []).append(record)
    return groups
