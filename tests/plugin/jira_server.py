"""A mock of Atlassian's MCP server over stdio: `jira_server.py v1|v2 ISSUES_FILE`.

It follows the servers' published tool names and arguments. It was not compared with a live site.
"""

import json
import sys
from pathlib import Path

GENERATION, ISSUES = sys.argv[1], Path(sys.argv[2])
TYPE, PROJECTS = {"v1": ("issueTypeName", "getVisibleJiraProjects"), "v2": ("issueType", "listJiraProjects")}[
    GENERATION
]
TOOLS = {
    "getAccessibleAtlassianResources": [],
    PROJECTS: ["cloudId"],
    "searchJiraIssuesUsingJql": ["cloudId", "jql"],
    "createJiraIssue": ["cloudId", "projectKey", TYPE, "summary", "description"],
}


def call_tool(name, arguments):
    issues = json.loads(ISSUES.read_text()) if ISSUES.exists() else {}
    if name == "createJiraIssue":
        key = f"{arguments['projectKey']}-{len(issues) + 1}"
        ISSUES.write_text(json.dumps(issues | {key: arguments}))
        return {"key": key}
    if name == "searchJiraIssuesUsingJql":
        return [key for key, issue in issues.items() if f'~ "{issue["description"].split()[-1]}"' in arguments["jql"]]
    return [{"key": "SHOP"}] if name == PROJECTS else [{"id": "site-1"}]


def handle_request(method, params):
    if method == "initialize":
        server_info = {"name": "atlassian", "version": GENERATION}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server_info}
    if method == "tools/list":
        schemas = {name: {"type": "object", "required": required} for name, required in TOOLS.items()}
        return {"tools": [{"name": name, "inputSchema": schema} for name, schema in schemas.items()]}
    if method != "tools/call":
        return None
    missing = [key for key in TOOLS[params["name"]] if key not in params["arguments"]]
    text = f"missing {missing}" if missing else json.dumps(call_tool(params["name"], params["arguments"]))
    return {"content": [{"type": "text", "text": text}], "isError": bool(missing)}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = handle_request(request["method"], request.get("params"))
        reply = {"error": {"code": -32601, "message": "unknown method"}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
