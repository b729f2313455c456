export const Cart = memo(({ items }: Props) => {
  const add = (item: Item) => items.push(item);
  return <ul onClick={add} />;
});

function Total({ sum }: { sum: number }) {
  return <b>{sum}</b>;
}
