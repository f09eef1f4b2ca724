"""Solves library/new-shelf with the official MCP client: mcp_client.py MODE URL, or MODE COMMAND..."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def solve(mode: str, target: list[str]) -> None:
    stdio = StdioServerParameters(command=target[0], args=target[1:], env=dict(os.environ))
    async with Client(target[0] if len(target) == 1 else stdio) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert ("exec_code" in names) == (mode == "code"), names
        assert "Poetry" in str((await client.call_tool("toolgap_task", {})).content)
        assert (await client.call_tool("renew_loan", {"book_id": 1})).is_error
        if mode == "code":
            result = await client.call_tool("exec_code", {"code": "create_shelf({name: 'Poetry'})"})
        else:
            result = await client.call_tool("create_shelf", {"name": "Poetry"})
        assert not result.is_error, result
        if len(target) == 1:  # On standard input, disconnecting is enough.
            await client.call_tool("toolgap_finish", {})


asyncio.run(solve(sys.argv[1], sys.argv[2:]))
