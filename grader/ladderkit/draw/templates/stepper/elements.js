// Makes the page's elements. What is given as a string goes in as text, never as HTML.

const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { onclick });
}
