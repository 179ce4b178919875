// Streamlit imports a component's module for each call, and browsers end such imports in any
// order. A call that was overtaken is cleaned up at once, so waiting a moment keeps it from drawing.
const endings = new WeakMap();

export default function (call) {
  const { parentElement } = call;
  const timer = setTimeout(() => endings.set(parentElement, drawComponent(call)));
  return () => {
    clearTimeout(timer);
    if (!parentElement.isConnected) endings.get(parentElement)?.();
  };
}
