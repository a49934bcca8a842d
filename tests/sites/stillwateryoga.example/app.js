const element = (tag, className, ...children) => {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
};

fetch("/api/studio.json")
  .then((response) => response.json())
  .then((studio) => {
    document.title = studio.title;
    const tabs = studio.tabs.map((tab) => element("div", "", tab));
    const cards = studio.cards.map(([heading, ...lines]) =>
      element("section", "", element("h2", "", heading), ...lines.map((line) => element("p", "", line))),
    );
    document.getElementById("root").replaceChildren(
      element("div", "x1", element("div", "x2", studio.name), element("div", "x3", ...tabs)),
      element("div", "x4", element("h1", "", studio.headline), element("p", "", studio.welcome)),
      element("div", "x5", ...cards),
    );
  });
