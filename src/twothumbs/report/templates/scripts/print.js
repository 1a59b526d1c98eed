// Paper cannot be clicked, so every closed part opens for a printout, and closes again after it.
let openedForPrint = [];

addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const part of openedForPrint) part.open = true;
});

addEventListener("afterprint", () => {
  for (const part of openedForPrint) part.open = false;
});
