// Read the map's reviews, by pointer or by keyboard.
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS = { PageUp: -1, PageDown: 1 };

function nearest(points, to) {
  const distance = (point) => Math.hypot(point.x - to.x, point.y - to.y);
  return points.reduce((a, b) => (distance(b) < distance(a) ? b : a), points[0]);
}

/** An arrow leads to the nearest point on that side. The page keys visit every point in turn. */
function pointAfter(key, points, from) {
  if (key in STEPS) return points.at((points.indexOf(from) + STEPS[key]) % points.length);
  const [across, down] = DIRECTIONS[key];
  const isAhead = (point) => {
    const [x, y] = [point.x - from.x, point.y - from.y];
    return x * across + y * down > Math.abs(x * down + y * across);
  };
  return nearest(points.filter(isAhead), from) ?? from;
}

for (const plane of document.querySelectorAll(".plane")) {
  const svg = plane.querySelector("svg");
  const ring = svg.querySelector("circle");
  const [about, text] = plane.querySelectorAll("blockquote p");
  const points = [...svg.querySelectorAll("path")].map((path) => {
    const [x, y] = path.getAttribute("d").slice(1).split(" ", 2).map(parseFloat);
    return { x, y, ...path.dataset };
  });
  points.sort((a, b) => a.x - b.x);
  let current = null;
  const show = (point) => {
    current = point;
    ring.setAttribute("cx", point.x);
    ring.setAttribute("cy", point.y);
    about.textContent = point.about;
    text.textContent = point.text;
  };
  // The nearest review, since it is hard to hit one point among thousands.
  const point = ({ clientX, clientY }) => {
    const at = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    show(nearest(points, at));
  };
  svg.addEventListener("pointermove", point);
  svg.addEventListener("pointerdown", point);
  svg.addEventListener("focus", () => show(current ?? points[points.length >> 1]));
  svg.addEventListener("keydown", (event) => {
    if (!(event.key in DIRECTIONS || event.key in STEPS)) return;
    event.preventDefault();
    show(pointAfter(event.key, points, current));
  });
}
