export const CqPlugin = async ({ directory }) => ({
  event: async ({ event }) => {
    if (event.type !== "session.created") return;
    await ask({ hook_event_name: "SessionStart", session_id: event.properties.info.id, cwd: directory });
  },

  "tool.execute.after": async (call, result) => {
    const exit = result?.metadata?.exit;
    if (!FOLLOWED_TOOLS.includes(call.tool) || exit === null) return; // null: aborted, or timed out
    const note = await ask(
      toolEvent({
        session: call.sessionID,
        cwd: directory,
        call: call.callID,
        tool: call.tool,
        input: call.args,
        failed: Boolean(exit),
        output: exit ? `Exit code ${exit}\n${result.output}` : result.output,
      }),
    );
    if (note) result.output += `\n\n${note}`;
  },
});
