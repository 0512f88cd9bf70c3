// Starts an exported HTML file, which carries one live response and has no server.
import { bytesOf, embedded } from "./dom.js";
import * as Keyboard from "./keyboard.js";
import * as Look from "./look.js";
import * as Panels from "./panels.js";
import * as Player from "./player.js";
import { cameras } from "./viewpoint.js";
import { decode } from "./wire.js";

/** @type {Record<string, () => void>} */
const KEYS = { " ": Player.toggle, ArrowLeft: () => Player.step(-1), ArrowRight: () => Player.step(1) };

const saved = embedded("snapshot");
for (const [name, camera] of saved.cameras) cameras.set(name, camera);
Look.configure(saved.look);
Panels.start();
Player.start({ moved: () => Panels.show() });
Player.place(saved.trial);
Panels.load(decode(bytesOf(saved.body).buffer));
Panels.show();
Keyboard.listen((key) => KEYS[key]);
