// Written by `cq install`, and removed by `cq uninstall`.
import { execFile } from "node:child_process";

const [program, ...args] = HOOK_COMMAND;

// Resolves to cq's note for the agent, or to "". It never rejects: no fault of cq's may break a turn.
function ask(event) {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MILLISECONDS, windowsHide: true };
    const child = execFile(program, args, options, (_error, stdout) => resolve(stdout));
    child.stdin.on("error", reject).end(JSON.stringify(event));
  })
    .then((reply) => JSON.parse(reply).hookSpecificOutput.additionalContext ?? "")
    .catch(() => "");
}

const FOLLOWED_TOOLS = ["bash", "powershell", "edit", "write", "apply_patch"];

function toolEvent({ session, cwd, call, tool, input, failed, output }) {
  const outcome = failed
    ? { hook_event_name: "PostToolUseFailure", error: output }
    : { hook_event_name: "PostToolUse", tool_response: { stdout: output, stderr: "" } };
  return { session_id: session, cwd, tool_name: tool, tool_use_id: call, tool_input: input, ...outcome };
}
