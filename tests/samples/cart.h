namespace shop {

/// What a buyer has picked.
template <typename T>
class SHOP_API Cart : public Base {
 public:
  ~Cart() {}
  void add(T item);
  bool empty() const SHOP_LOCKS(mutex_) { return true; }
  bool operator==(const Cart& other) const { return true; }
};

// Adds one.
template <typename T>
void Cart<T>::add(T item) {}

}
