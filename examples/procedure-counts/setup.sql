create table raw_sales (id int, country text, sold_at timestamptz);
create table sales (like raw_sales);

insert into raw_sales values
  (1, 'JP', '2024-06-01T03:00Z'), (2, 'JP', '2024-06-01T23:59Z'), (3, 'US', '2024-06-01T15:00Z'),
  (4, 'US', '2024-06-02T00:00Z');

create procedure load_sales(since timestamptz, until timestamptz) language sql as $$
  delete from sales where sold_at >= since and sold_at < until;
  insert into sales select * from raw_sales where sold_at >= since and sold_at < until;
$$;
