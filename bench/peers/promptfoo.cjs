// Functions, so that promptfoo needs no templates and reads the tools only once.
const tools = require("./tools.json");

exports.tools = () => tools;
exports.prompt = ({ vars }) => [
  { role: "system", content: vars.system },
  { role: "user", content: vars.prompt },
];
