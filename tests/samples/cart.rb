module Shop
  LIMIT = 10

  class Cart < Base
    # Adds one.
    def add(item)
      count = 1
    end

    def self.empty?; end
  end
end
