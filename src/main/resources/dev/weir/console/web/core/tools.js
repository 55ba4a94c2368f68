// The server's tools. The pages offer what is listed to the caller, and the server decides.

import { post } from "./api.js";
import { loseSession, session } from "./session.js";

function toolbox(box) {
  const listed = () => session.tools[box] ?? {};
  return {
    has: (tool) => Object.hasOwn(listed(), tool),

    /** The full name of a tool that is named after its project. */
    startingWith: (stem) => Object.keys(listed()).find((tool) => tool.startsWith(stem)),

    /** The JSON schemas of a tool's arguments, by name. */
    argumentsOf: (tool) => listed()[tool],

    async call(tool, request, options) {
      try {
        return await post(`${box}/${tool}`, request, options);
      } catch (error) {
        if (error.code === "invalid_authorization_token") {
          loseSession(error);
        }
        throw error;
      }
    },
  };
}

/** Those that agents have at /mcp. */
export const tools = toolbox("user");

/** Those of /admin/mcp. */
export const adminTools = toolbox("admin");

/** Keys, and the audit trail. */
export const accountTools = toolbox("account");
