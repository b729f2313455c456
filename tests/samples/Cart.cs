namespace Shop
{
    /// <summary>What a buyer has picked.</summary>
    public class Cart
    {
        public int Size { get; set; }

        /// <summary>Adds one.</summary>
        [Obsolete]
        public void add(string item) { }

        public static Cart operator +(Cart a, Cart b) => a;
    }
}
