export default function (pi) {
  pi.on("session_start", async (_event, context) => {
    await ask({ hook_event_name: "SessionStart", session_id: context.sessionManager.getSessionId(), cwd: context.cwd });
  });

  pi.on("tool_result", async (event, context) => {
    if (!FOLLOWED_TOOLS.includes(event.toolName) || context.signal?.aborted) return;
    const text = event.content.map((part) => part.text ?? "").join("\n");
    const note = await ask(
      toolEvent({
        session: context.sessionManager.getSessionId(),
        cwd: context.cwd,
        call: event.toolCallId,
        tool: event.toolName,
        input: event.input,
        failed: event.isError,
        output: text.replace(/^(.*)\nCommand exited with code (\d+)\s*$/s, "Exit code $2\n$1"),
      }),
    );
    if (!note) return;
    return { content: [...event.content, { type: "text", text: note }], structuredContent: event.structuredContent };
  });
}
