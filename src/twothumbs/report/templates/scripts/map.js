// Show the review nearest to the pointer, which is easier than hitting one point among thousands.
for (const plane of document.querySelectorAll(".plane")) {
  const svg = plane.querySelector("svg");
  const ring = svg.querySelector("circle");
  const [about, text] = plane.querySelectorAll("blockquote p");
  const points = [...svg.querySelectorAll("path")].map((path) => {
    const [x, y] = path.getAttribute("d").slice(1).split(" ", 2).map(parseFloat);
    return { x, y, ...path.dataset };
  });
  const show = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      svg.getScreenCTM().inverse(),
    );
    const distance = (point) => Math.hypot(point.x - at.x, point.y - at.y);
    const nearest = points.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    ring.setAttribute("cx", nearest.x);
    ring.setAttribute("cy", nearest.y);
    about.textContent = nearest.about;
    text.textContent = nearest.text;
  };
  svg.addEventListener("pointermove", show);
  svg.addEventListener("pointerdown", show);
}
