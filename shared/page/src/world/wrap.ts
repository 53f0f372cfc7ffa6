const { apply } = Reflect;
const Wrapper = Proxy;

/** The receiver and arguments are the page's, so nothing is known about them. */
// oxlint-disable-next-line no-explicit-any
type Around = (proceed: () => any, args: any[], self: any) => unknown;

/** Runs `around` in place of a built-in method. A proxy keeps the method's name, length and native look. */
export function wrap<T extends object>(owner: T, method: keyof T, around: Around): void {
  const native = owner[method];
  if (typeof native !== "function") return;
  owner[method] = new Wrapper(native, {
    apply: (_, self, args) => around(() => apply(native, self, args), args, self),
  });
}
