/** What a buyer has picked. */
export class Cart {
  #items = [];
  onChange = () => {};

  // Adds one.
  add(item) {
    const count = 1;
  }
}

Cart.prototype.clear = function () {};
export const total = async (cart) => {
  return 0;
};
const first = () => 1, second = () => 2;
module.exports = class Till {};
export default function () {}
