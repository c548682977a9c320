// One file, so that the suites share one browser.
import "./suites/screens.js";
import "./suites/editing.js";
import "./suites/erasing.js";
import "./suites/changes.js";
import "./suites/guards.js";
