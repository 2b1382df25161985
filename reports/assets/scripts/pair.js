// The page for one pair.

import { openCard, pairCard } from "./card.js";
import { pairs } from "./data.js";
import { byId } from "./dom.js";

const onlyCard = pairCard(pairs[0], { cited: document.querySelector("main").dataset.cited === "yes" });
byId("pair-list").append(onlyCard);
openCard(onlyCard, pairs[0]);
