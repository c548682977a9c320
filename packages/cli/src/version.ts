/** Not core's, since `--help` loads no package of ours. A test compares it with package.json. */
export const VERSION = "0.3.0";
