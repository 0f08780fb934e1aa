// Times every answer of a page's figures: the milliseconds from the question until it is in the page,
// and until the frame that shows it has been drawn. `settled()` gives those since its last call.

{
  const times = [];
  let asked, drawn = Promise.resolve(), answer;
  new MutationObserver((changes) => {
    const figure = changes.find(({ target }) => target.matches(".timed"))?.target;
    if (figure?.ariaBusy && !asked) {
      asked = performance.now();
      ({ promise: drawn, resolve: answer } = Promise.withResolvers());
    } else if (figure && !figure.ariaBusy && asked) {
      const [started, answered, done] = [asked, performance.now(), answer];
      asked = undefined;
      const note = () => done(times.push([answered - started, performance.now() - started]));
      requestAnimationFrame(() => setTimeout(note));
    }
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });

  globalThis.settled = () => drawn.then(() => times.splice(0));
}
