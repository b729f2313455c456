export interface Priced {
  price(): number;
}
export type Id = string | number;
enum Size { Small, Large }

@Injectable()
export class Cart<T> {
  /** Adds one. */
  @logged()
  add(item: T): void {}
}

namespace Shop {
  export function open(hour: number): void {}
}
