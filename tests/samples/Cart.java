package shop;

/** What a buyer has picked. */
public class Cart {
    private int size = 0;

    public Cart() {}

    /** Adds one. */
    @Override
    public void add(String item) {
        int count = 1;
    }

    void add(int code) {}

    record Line(String item) {}
}
