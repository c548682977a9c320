/** The version of every package. A literal, since a bundle has no manifest beside it. */
export const VERSION = "0.3.0";
