// Written by `prep-compact install`. In OpenCode 2 only a plugin of the terminal can show the user a line.
export default {
  id: "prep-compact-notices",
  setup: ({ data, ui }) =>
    data.on("rpc.prep-compact.notice", (event) => ui.toast.show({ ...event.data, duration: 10_000 })),
};
