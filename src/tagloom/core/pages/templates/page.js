"use strict";
// Paper cannot unfold, and a link may point into a part that is folded.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details.prints:not([open])")];
  for (const part of opened) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of opened) part.open = false;
});
const unfold = (hash) => {
  const part = document.getElementById(hash.slice(1))?.closest("details");
  if (part) part.open = true;
};
addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));
unfold(location.hash);
