<urlset><url><loc>https://shop.example/a b#c</loc></url></urlset>
